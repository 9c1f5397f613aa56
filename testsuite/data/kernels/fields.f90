! Kernels on explicit-shape, assumed-shape and allocatable arrays.
module fields
  implicit none
  real(8), allocatable :: heat(:, :, :), heated(:, :, :)
contains
  subroutine multiply(a, b, c)
    real(8), intent(in) :: a(:, :), b(:, :)
    real(8), intent(inout) :: c(:, :)
    integer :: i, j, k
    do j = 1, size(c, 2) ! outermost
      do k = 1, size(a, 2)
        do i = 1, size(c, 1)
          c(i, j) = c(i, j) + a(i, k) * b(k, j)
        end do
      end do
    end do
  end subroutine

  subroutine back_substitute(n, upper, x)
    integer, intent(in) :: n
    real(8), intent(in) :: upper(n, n)
    real(8), intent(inout) :: x(n, n)
    integer :: i, side
    do side = 1, n ! outermost
      do i = n, 1, -1
        x(i, side) = x(i, side) / (n + upper(i, i))
        x(1:i-1, side) = x(1:i-1, side) - x(i, side) * upper(1:i-1, i)
      end do
    end do
  end subroutine

  subroutine orthogonalize(n, q)
    integer, intent(in) :: n
    real(8), intent(inout) :: q(n, n)
    real(8) :: along
    integer :: i, j, k
    do k = 1, n
      do j = k + 1, n ! outermost
        along = 0
        do i = 1, n
          along = along + q(i, k) * q(i, j)
        end do
        do i = 1, n
          q(i, j) = q(i, j) - along / n**2 * q(i, k)
        end do
      end do
    end do
  end subroutine

  subroutine diffuse(steps, n)
    integer, intent(in) :: steps, n
    integer :: t, i, j, k
    do t = 1, steps
      do k = 2, n - 1 ! outermost
        do j = 2, n - 1
          do i = 2, n - 1
            heated(i, j, k) = (heat(i-1, j, k) + heat(i+1, j, k) + heat(i, j-1, k) + &
                               heat(i, j+1, k) + heat(i, j, k-1) + heat(i, j, k+1)) / 6
          end do
        end do
      end do
      do k = 2, n - 1 ! outermost
        heat(:, :, k) = heated(:, :, k)
      end do
    end do
  end subroutine

  subroutine smooth_columns(n, u)
    integer, intent(in) :: n
    real(8), intent(inout) :: u(n, n)
    real(8) :: column(n)
    integer :: i, j
    do j = 1, n ! outermost
      do i = 1, n
        column(i) = u(i, j)
      end do
      do i = 2, n - 1
        u(i, j) = (column(i - 1) + column(i) + column(i + 1)) / 3
      end do
    end do
  end subroutine

  subroutine pair_distances(n, x, bins, tally)
    integer, intent(in) :: n, bins
    real(8), intent(in) :: x(n)
    real(8), intent(inout) :: tally(bins)
    integer :: i, j, bin
    do i = 1, n ! outermost
      do j = 1, i - 1
        bin = min(bins, 1 + int(abs(x(i) - x(j)) * bins))
        tally(bin) = tally(bin) + 1
      end do
    end do
  end subroutine

  function residual(a, b) result(worst)
    real(8), intent(in) :: a(:, :), b(:, :)
    real(8) :: worst
    integer :: j
    worst = 0
    do j = 1, size(a, 2), 2 ! outermost
      worst = max(worst, sum(abs(a(:, j) - b(:, j))))
    end do
  end function
end module

subroutine run_fortran_kernels(n, a, b, c) bind(c)
  use fields
  use iso_c_binding
  implicit none
  integer(c_int), value :: n
  real(c_double) :: a(n, n), b(n, n), c(n, n)
  interface
    subroutine show(name, values, count) bind(c)
      import
      character(kind=c_char) :: name(*)
      real(c_double) :: values(*)
      integer(c_int), value :: count
    end subroutine
  end interface

  call multiply(a, b, c)
  call show('multiply' // c_null_char, c, n * n)
  call back_substitute(n, a, c)
  call show('back_substitute' // c_null_char, c, n * n)
  call orthogonalize(n, b)
  call show('orthogonalize' // c_null_char, b, n * n)
  heat = reshape(a, [12, 12, 12])
  heated = heat
  call diffuse(3, 12)
  call show('diffuse' // c_null_char, heat, size(heat))
  call smooth_columns(n, b)
  call show('smooth_columns' // c_null_char, b, n * n)
  call pair_distances(n, a, 16, c)
  call show('pair_distances' // c_null_char, c, 16)
  call show('residual' // c_null_char, [residual(a, b)], 1)
end subroutine
