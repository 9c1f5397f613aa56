module update
  use basin
  implicit none
contains
  subroutine apply_fluxes(q, k, dt)
    real(dp), intent(inout) :: q(0:,0:)
    integer, intent(in) :: k
    real(dp), intent(in) :: dt
    integer :: i, j
    do j = 1, ny
      do i = 1, nx
        q(i,j) = q(i,j) - dt * (fx(i,j,k) - fx(i-1,j,k) + fy(i,j,k) - fy(i,j-1,k))
      end do
    end do
  end subroutine
end module
