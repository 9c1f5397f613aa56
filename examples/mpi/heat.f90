! Heat spreads around a ring, in Coarray Fortran. The first image's stretch is of a material that
! takes longer to model, so the others wait for it at every step.
!
!     caf -O2 -g heat.f90 -o heat && mpirun -np 2 paradvise run -- ./heat
program heat
  implicit none
  integer, parameter :: n = 100000, steps = 300
  double precision, allocatable :: t(:)[:], flux(:)
  double precision :: before, after
  integer :: step, i, left, right

  allocate (t(0:n + 1)[*], flux(0:n))
  left = modulo(this_image() - 2, num_images()) + 1
  right = modulo(this_image(), num_images()) + 1
  t = [(this_image() + mod(i, 7), i = 0, n + 1)]
  before = sum(t(1:n))
  do step = 1, steps
    sync all
    t(0)[right] = t(n)
    t(n + 1)[left] = t(1)
    sync all
    flux = (t(1:n + 1) - t(0:n)) / 4
    if (this_image() == 1) flux(1:n - 1) = flux(1:n - 1) * tanh(t(1:n - 1)) ! bottleneck: mpi-imbalance
    t(1:n) = t(1:n) + flux(1:n) - flux(0:n - 1)
  end do
  after = sum(t(1:n))
  call co_sum(before)
  call co_sum(after)
  if (abs(after - before) > 1d-9 * before) error stop 'heat was lost'
  if (this_image() == 1) print '(a)', 'heat is conserved'
end program
