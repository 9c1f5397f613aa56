subroutine product(n, a, b, c)
  integer :: n, i, j, k
  real(8) :: a(n, n), b(n, *), c(n, n + 1), total
  do j = 1, n
    do i = 1, n
      total = 0
      do k = 1, n
        total = total + a(i, k) * b(k, j)
      end do
      c(i, j) = total
    end do
  end do
end subroutine

subroutine diffuse(n, steps, u, v)
  integer :: n, steps, t, i, j
  real(8) :: u(n, 0:n), v(n, 0:n)
  do t = 1, steps
    do j = 2, n - 1
      do i = 2, n - 1
        v(i, j) = 0.25d0 * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))
      end do
    end do
    do j = 2, n - 1
      do i = 2, n - 1
        u(i, j) = v(i, j)
      end do
    end do
  end do
end subroutine

subroutine filter(n, taps, x, w, y)
  integer :: n, taps, i, k
  real(8) :: x(0:*), w(*), y(*)
  do i = 1, n
    y(i) = 0
    do k = 1, taps
      y(i) = y(i) + w(k) * x(i + k) / (1 + x(i + k)**2)
    end do
  end do
end subroutine
