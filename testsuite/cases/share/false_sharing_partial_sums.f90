! Partial sums indexed by the thread's number: packed, padded, and written once.
subroutine partial_sums(n, packed, padded, once)
  use omp_lib
  implicit none
  integer, intent(in) :: n
  real(8), intent(inout) :: packed(0:63), padded(16, 0:63), once(0:63)
  real(8), allocatable :: grown(:)
  real(8), external :: score
  real(8) :: own
  integer :: i, me

  allocate (grown(omp_get_max_threads()))
  grown = 0
  !$omp parallel private(me, own)
  me = omp_get_thread_num()
  own = 0
  !$omp do
  do i = 1, n
    packed(me) = packed(me) + score(grown) ! expect: share-false "8 bytes apart"
    grown(me + 1) = grown(me + 1) + score(grown) ! expect: share-false
    padded(1, me) = padded(1, me) + score(grown) ! forbid: share-
    own = own + score(grown) ! forbid: share-
  end do
  once(me) = own ! forbid: share-
  !$omp end parallel
end subroutine partial_sums
