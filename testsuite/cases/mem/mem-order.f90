! flags: -O2;
subroutine three(nx, ny, nz, a, b)
  integer :: nx, ny, nz, i, j, k
  real(8) :: a(nx, ny, nz), b(nx, ny, nz)
  do i = 1, nx
    do j = 1, ny
      do k = 1, nz ! expect: mem-order "order 'k', 'j', 'i'"
        if (b(i, j, k) > 1d-9) a(i, j, k) = a(i, j, k) / b(i, j, k)
      end do
    end do
  end do
end

subroutine shaped(a, b)
  real(8) :: a(:, :, :), b(:, :, :)
  integer :: i, j, k
  do j = 1, size(a, 2)
    do i = 1, size(a, 1)
      do k = 1, size(a, 3) ! expect: mem-order "order 'k', 'j', 'i'"
        a(i, j, k) = a(i, j, k) + b(i, j, k)
      end do
    end do
  end do
  do k = 1, size(a, 3)
    do j = 1, size(a, 2)
      do i = 1, size(a, 1) ! forbid: mem-order
        a(i, j, k) = a(i, j, k) * b(i, j, k)
      end do
    end do
  end do
end

subroutine sections(n, a, b)
  integer :: n, i
  real(8) :: a(n, n), b(n, n)
  do i = 1, n
    a(i, :) = a(i, :) + 2 * b(i, :) ! expect: mem-order "write the array expression as a loop"
  end do
end

subroutine small(n, g, v, sig)
  integer :: n, k, ic, jc
  real(8) :: g(3, n), v(3, n), sig(3, 3), d(3, 3)
  do k = 1, n
    do ic = 1, 3
      do jc = 1, 3 ! expect: mem-order "swap the two loops" expect: vec-stride "swap the loops"
        d(ic, jc) = g(ic, k) * v(jc, k) + v(ic, k) * g(jc, k)
      end do
    end do
    sig = sig + d
  end do
end
