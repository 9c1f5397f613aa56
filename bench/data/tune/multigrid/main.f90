program multigrid
  use smoothing
  use transfers
  implicit none
  integer, parameter :: depth = 8
  type(level) :: grids(depth)
  integer :: k, cycle_number
  do k = 1, depth
    call make_level(grids(k), 2**k)
  end do
  do cycle_number = 1, 1000
    grids(depth)%f(1 + mod(7 * cycle_number, 250), 1 + mod(cycle_number, 250)) = 1
    do k = depth, 2, -1
      call smooth(grids(k))
      call find_residual(grids(k))
      call restrict(grids(k-1)%n, grids(k)%r, grids(k-1)%f)
      grids(k-1)%u = 0
    end do
    call smooth(grids(1))
    do k = 2, depth
      call correct(grids(k)%n, grids(k-1)%u, grids(k)%u)
      call smooth(grids(k))
    end do
    if (mod(cycle_number, 250) == 0) print '(i5, es22.12)', cycle_number, sum(grids(depth)%u)
  end do
end program
