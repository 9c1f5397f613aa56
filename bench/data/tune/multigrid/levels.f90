! V-cycles for Poisson's equation on a square.
module levels
  implicit none
  type level
    integer :: n
    real(8), allocatable :: u(:,:), f(:,:), r(:,:)
  end type
contains
  subroutine make_level(g, n)
    type(level), intent(out) :: g
    integer, intent(in) :: n
    g%n = n
    allocate(g%u(0:n,0:n), g%f(0:n,0:n), g%r(0:n,0:n), source=0d0)
  end subroutine
end module
