module fields
  implicit none
  real(8), allocatable :: level(:, :)
  type :: profile
    real, allocatable :: depth(:)
  end type
contains
  subroutine sweep(assumed, p, n)
    real(8), intent(inout) :: assumed(:, :)
    type(profile), intent(inout) :: p
    integer, intent(in) :: n
    integer :: i, j
    columns: do j = 1, n ! loop: .depth == 1 and .function == "sweep";
      do i = 2, n ! first: vec-dependence "'level(i - 1, j)'" "true recurrence"
        level(i, j) = level(i, j) * level(i - 1, j)
      end do
      do i = 2, & ! first: vec-dependence "'assumed(i - 1, j)'"
          n
        assumed(i, j) = assumed(i, j) * assumed(i - 1, j)
      end do
    end do columns
    do i = n - 1, 1, -1 ! first: vec-dependence "'p%depth(i + 1)'"
      p%depth(i) = p%depth(i) * p%depth(i + 1)
    end do
    do j = 2, n
      do i = 1, n ! forbid: vec-
        level(i, j) = level(i, j) * level(i, j - 1)
      end do
    end do
  end subroutine
end module
