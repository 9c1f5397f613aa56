! gfortran calls a function of its own for nint.
subroutine bins(x, k, n)
  integer :: n, i, k(n)
  real :: x(n)
  do i = 1, n ! expect: vec-call "'nint'" "compile with -ffast-math;"
    k(i) = nint(x(i))
  end do
end subroutine
