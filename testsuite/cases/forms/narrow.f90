! flags: -ffree-line-length-40 -nostdinc;
! A directive must fit the line length.
subroutine s(x, y, n)
  real x(n), y(n)
  do i = 1, n ! fix-it: par
    a_name_that_is_nearly_as_long_as = &
      exp(x(i))
    another_long_name = &
      a_name_that_is_nearly_as_long_as
    y(i) = another_long_name
  end do
end
