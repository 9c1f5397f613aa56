subroutine copies(n, a, b, p)
  interface
    subroutine shaped(x)
      real(8) :: x(:)
    end subroutine
  end interface
  integer :: n, i
  real(8) :: a(n, n), b(n, n)
  real(8), pointer :: p(:)
  do i = 1, n
    call flat(n, a(i, :)) ! expect: mem-temporary "'flat' is copied" "assumed shape"
    call flat(n, -a(:, i)) ! expect: mem-temporary "is computed into a temporary"
    call flat(n, p) ! expect: mem-temporary "unless it is contiguous"
    call flat(n, a(:, i)) ! forbid: mem-temporary
    call shaped(a(i, :)) ! forbid: mem-temporary
  end do
  b = cshift(a, 1, 1) + cshift(a, 1, 2) ! expect: mem-temporary "'cshift' builds"
  a(:, 1) = a(n:1:-1, 1) ! expect: mem-temporary "goes through a temporary"
  b = 2 * a + b ! forbid: mem-temporary
end
