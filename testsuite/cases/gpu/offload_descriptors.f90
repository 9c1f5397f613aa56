module fields
  real(8), allocatable :: u(:, :), v(:, :)
  real(8) :: fixed(512, 512), other(512, 512)
contains
  subroutine square(n)
    integer :: n, i, j, k
    do j = 1, n ! expect: gpu-offload "parallel do collapse(2)" "map(to: u) map(tofrom: v)"
      do i = 1, n
        do k = 1, n
          v(i, j) = v(i, j) + u(i, k) * u(k, j)
        end do
      end do
    end do
  end subroutine

  subroutine shaped(a, c)
    real(8) :: a(:, :), c(:, :)
    integer :: i, j, k
    do j = 1, size(c, 2) ! expect: gpu-offload "map(to: a) map(tofrom: c)" "'a' is contiguous"
      do i = 1, size(c, 1)
        do k = 1, size(a, 2)
          c(i, j) = c(i, j) + a(i, k) * a(k, j)
        end do
      end do
    end do
  end subroutine

  subroutine static()
    integer :: i, j, k
    do j = 1, 512 ! expect: gpu-offload "map(to: fixed) map(from: other)"
      do i = 1, 512
        other(i, j) = 0
        do k = 1, 512
          other(i, j) = other(i, j) + fixed(i, k) * fixed(k, j)
        end do
      end do
    end do
  end subroutine
end module
