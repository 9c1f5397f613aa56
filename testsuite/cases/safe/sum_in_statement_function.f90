! The sum is read by a statement function. flags: -fno-openmp;
subroutine k(a, s, n)
  real(8) :: a(1100, 1100), s(1100), x, g, y
  g(y) = y * x
  do i = 1, n
    x = 0
    do j = 1, n
      x = x + a(i, j)
    end do
    s(i) = g(2d0)
  end do
end subroutine
program main
  real(8), save :: a(1100, 1100) = 0, s(1100)
  a(900, :) = 3
  call k(a, s, 1100 + command_argument_count())
  print *, sum(s)
end program
