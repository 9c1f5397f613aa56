subroutine gather(a, n)
  integer :: n, i
  real :: a(n)[*]
  sync all
  do i = 2, n
    a(i) = a(i - 1) + a(i)[1]
  end do
end subroutine
