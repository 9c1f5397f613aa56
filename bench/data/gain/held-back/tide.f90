! kind: often | flags: -O3 -fopenmp
subroutine lift(n, level, depth, t)
  integer :: n, i
  real(8) :: level(n), depth(n), t
  do i = 1, n
    level(i) = sqrt(depth(i) + level(i) / t)
  end do
end subroutine
program tide
  real(8), allocatable :: level(:), depth(:)
  integer :: n, step
  n = 5000 + command_argument_count()
  allocate(level(n), depth(n))
  level = 1; depth = 3
  do step = 1, 30000
    call lift(n, level, depth, 2d0 + mod(step, 3))
  end do
  print *, level(3)
end program
