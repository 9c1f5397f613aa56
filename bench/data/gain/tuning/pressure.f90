! kind: memory | flags: -O3 -fopenmp
subroutine state(nx, ny, density, energy, pressure)
  integer :: nx, ny, i, j
  real(8) :: density(nx, ny), energy(nx, ny), pressure(nx, ny)
  do j = 1, ny
    do i = 1, nx
      pressure(i, j) = 0.4d0 * density(i, j) * energy(i, j)
    end do
  end do
end subroutine
program gas
  real(8), allocatable :: density(:, :), energy(:, :), pressure(:, :)
  integer :: n, step
  n = 2000 + command_argument_count()
  allocate(density(n, n), energy(n, n), pressure(n, n))
  density = 1; energy = 2; pressure = 0
  do step = 1, 70
    call state(n, n, density, energy, pressure)
    energy(step, step) = pressure(step, 1)
  end do
  print *, pressure(3, 3)
end program
