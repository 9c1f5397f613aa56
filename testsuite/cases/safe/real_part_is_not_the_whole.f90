! Some iterations set the real part, and the imaginary part is read afterwards.
subroutine k(n, m)
  integer :: n, m, i, j
  real(8) :: t
  complex(8) :: z
  z = (5, 6)
  do i = 1, n
    t = 0
    do j = 1, m
      t = t + 1d0 / (i + j)
    end do
    if (t > 0.2d0) z%re = t
  end do
  print *, z
end subroutine
program main
  call k(2000 + command_argument_count(), 200 + command_argument_count())
end program
