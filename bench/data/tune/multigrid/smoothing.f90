module smoothing
  use levels
  implicit none
contains
  subroutine find_residual(g)
    type(level), intent(inout) :: g
    integer :: i, j
    do j = 1, g%n - 1
      do i = 1, g%n - 1
        g%r(i,j) = g%f(i,j) + g%u(i-1,j) + g%u(i+1,j) + g%u(i,j-1) + g%u(i,j+1) - 4 * g%u(i,j)
      end do
    end do
  end subroutine

  subroutine smooth(g)
    type(level), intent(inout) :: g
    integer :: i, j, sweep
    do sweep = 1, 3
      call find_residual(g)
      do j = 1, g%n - 1
        do i = 1, g%n - 1
          g%u(i,j) = g%u(i,j) + 0.2d0 * g%r(i,j)
        end do
      end do
    end do
  end subroutine
end module
