! Inside a parallel region GCC vectorizes this with libmvec's cos, which rounds differently.
! flags: -O2;
program main
  real(8) :: t(5000), o(60)
  integer :: i, j
  do i = 1, 60
    do j = 1, 5000
      t(j) = cos(dble(i*j))
    end do
    o(i) = t(i) + t(5000 - i)
  end do
  print '(z16)', o, t(1:40)
end
