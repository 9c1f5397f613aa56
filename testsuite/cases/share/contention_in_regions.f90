! Critical sections, locks, library calls and polling in Fortran's parallel regions.
subroutine sums(n, a, total)
  use omp_lib
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: a(n, n)
  real(8), intent(inout) :: total
  integer(omp_lock_kind) :: guard
  real(8) :: own
  integer :: i, j

  call omp_init_lock(guard)
  !$omp parallel do
  do i = 1, n
    !$omp critical ! expect: share-lock-in-loop "total"
    total = total + a(i, 1)
    !$omp end critical
    call omp_set_lock(guard) ! expect: share-lock-in-loop "guard"
    total = total + a(i, 2)
    call omp_unset_lock(guard)
  end do

  !$omp parallel do private(own)
  do j = 1, n
    !$omp critical ! expect: share-lock-scope forbid: share-lock-in-loop
    own = 0
    do i = 1, n
      own = own + sqrt(a(i, j))
    end do
    total = total + own
    !$omp end critical
  end do
end subroutine sums

subroutine careful_sums(n, a, total)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: a(n, n)
  real(8), intent(inout) :: total
  real(8) :: own
  integer :: i, j

  !$omp parallel do private(own)
  do j = 1, n
    own = 0
    do i = 1, n
      own = own + sqrt(a(i, j))
    end do
    !$omp critical ! forbid: share-
    total = total + own
    !$omp end critical
    !$omp atomic
    total = total + own ! forbid: share-
    print *, j, own ! forbid: share-
  end do
end subroutine careful_sums

subroutine noise(n, a)
  implicit none
  integer, intent(in) :: n
  real, intent(out) :: a(n)
  integer :: i

  !$omp parallel do
  do i = 1, n
    a(i) = rand() ! expect: share-hidden-lock "random_number"
    write (10, *) a(i) ! expect: share-hidden-lock "'write'"
  end do
  !$omp parallel do
  do i = 1, n
    call random_number(a(i)) ! forbid: share-
    if (a(i) < 0) print *, "negative" ! forbid: share-
  end do
end subroutine noise

subroutine await(flag)
  implicit none
  integer :: flag, seen

  do ! expect: share-spin-wait "'flag'"
    !$omp atomic read
    seen = flag
    if (seen /= 0) exit
  end do
  do while (flag == 1) ! expect: share-spin-wait
    !$omp flush
  end do
  do while (flag == 2) ! expect: share-sleep-poll
    call sleep(1)
    !$omp flush
  end do
end subroutine await
