! Each product goes to a slice of its own. patch: parallel do;
program slices
  implicit none
  integer, parameter :: n = 2000
  real(8), save :: a(40, 40, n), b(40, 40), c(40, 40, n)
  integer :: i
  call random_init(.true., .true.)
  call random_number(a)
  call random_number(b)
  do i = 1, n
    c(:, :, i) = matmul(a(:, :, i), b)
  end do
  print *, sum(c), c(3, 4, n)
end program
