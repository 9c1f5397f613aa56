module transfers
  use levels
  implicit none
contains
  subroutine restrict(n, r, f)
    integer, intent(in) :: n
    real(8), intent(in) :: r(0:2*n,0:2*n)
    real(8), intent(inout) :: f(0:n,0:n)
    integer :: i, j
    do j = 1, n - 1
      do i = 1, n - 1
        f(i,j) = 2 * r(2*i,2*j) + (r(2*i-1,2*j) + r(2*i+1,2*j) + r(2*i,2*j-1) + r(2*i,2*j+1)) / 2
      end do
    end do
  end subroutine

  subroutine correct(n, coarse, u)
    integer, intent(in) :: n
    real(8), intent(in) :: coarse(0:n/2,0:n/2)
    real(8), intent(inout) :: u(0:n,0:n)
    integer :: i, j
    do j = 1, n - 1
      do i = 1, n - 1
        u(i,j) = u(i,j) + (coarse(i/2,j/2) + coarse((i+1)/2,j/2) + coarse(i/2,(j+1)/2) &
                           + coarse((i+1)/2,(j+1)/2)) / 4
      end do
    end do
  end subroutine
end module
