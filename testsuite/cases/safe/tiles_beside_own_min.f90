! The procedure has an array named like the intrinsic, and a counter that ends near huge(1).
! flags: -fno-openmp; patch: block;
subroutine k(a, b)
  integer :: i, j
  integer, parameter :: last = huge(1) - 1, first = last - 1099
  real(8) :: a(1100, 1100), b(1100, 1100)
  integer, save :: min(2000, 2000)
  data min(32, 1100) /0/
  do i = first, last
    do j = 1, 1100
      b(j, i - first + 1) = a(i - first + 1, j)
    end do
  end do
end subroutine
program main
  real(8), save :: a(1100, 1100), b(1100, 1100) = 0
  a = 1
  call k(a, b)
  print *, sum(b)
end program
