! After its loop, the inner counter is used as a count. flags: -fno-openmp;
subroutine k(a, s, n)
  real(8) :: a(1100, 1100), s(1100)
  do i = 1, n
    s(i) = 0
    do j = 1, n
      s(i) = s(i) + a(i, j)
    end do
    j = j - 1
    s(i) = s(i) / j
  end do
end subroutine
program main
  real(8), save :: a(1100, 1100) = 0, s(1100)
  a(900, :) = 3
  call k(a, s, 1100 + command_argument_count())
  print *, sum(s)
end program
