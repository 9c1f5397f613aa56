! The sum is read by a second name. flags: -fno-openmp;
subroutine k(a, s, n)
  real(8) :: a(1100, 1100), s(1100), x
  associate (y => x)
    do i = 1, n
      x = 0
      do j = 1, n
        x = x + a(i, j)
      end do
      s(i) = y
    end do
  end associate
end subroutine
program main
  real(8), save :: a(1100, 1100) = 0, s(1100)
  a(900, :) = 3
  call k(a, s, 1100 + command_argument_count())
  print *, sum(s)
end program
