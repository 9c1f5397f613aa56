subroutine decay(level, n)
  integer, intent(in) :: n
  real, intent(inout) :: level(n)
  integer :: i
  do i = 2, n
    level(i) = level(i) + 0.5 * level(i - 1)
  end do
end subroutine
