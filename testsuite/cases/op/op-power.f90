subroutine powers(n, a, b)
  integer :: n, i
  real(8) :: a(n), b(n)
  do i = 1, n
    a(i) = b(i)**3.0d0 ! expect: op-power "'x**3', with an integer exponent"
    b(i) = a(i)**3 ! forbid: op-power
  end do
end
