module field
  implicit none
  type grid
    real, allocatable :: cell(:, :)
  end type
contains
  subroutine smooth(g, name, total)
    type(grid), intent(inout) :: g
    character(len=*), intent(inout) :: name
    real, intent(out) :: total
    integer :: i
    do i = 2, size(g%cell, 2)
      g%cell(1, i) = g%cell(1, i - 1) * half()
    end do
    total = 0
    !$omp parallel do reduction(+:total)
    do i = 1, size(g%cell, 1)
      total = total + g%cell(i, 1)
    end do
    do i = 1, len(name)
      if (name(i:i) == '_') name(i:i) = ' '
    end do
  contains
    real function half()
      half = 0.5 * i
    end function
  end subroutine
end module
