! GCC turns x**5 into products, but calls the library where it does not know n.
subroutine k(a, n)
  integer :: n, i
  real(8) :: a(200000)
  do i = 1, 200000
    a(i) = (sin(dble(i)) + 2)**n
  end do
end
program main
  real(8), save :: a(200000)
  call k(a, 5)
  print '(z16)', a(1:200000:5000)
end
