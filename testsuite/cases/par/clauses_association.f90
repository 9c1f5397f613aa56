! Variables that Fortran keeps in unusual places: a result, a common block, a module, a host.
module places
  implicit none
  integer :: n
  real(8), allocatable :: u(:, :), line(:)
contains
  function energy(x)
    real(8) :: x(:), energy
    integer :: i
    energy = 0
    do i = 1, size(x) ! loop: .clauses == "reduction(+:energy)";
      energy = energy + x(i)**2
    end do
  end function

  subroutine mirror
    integer :: i, j
    do j = 1, n ! loop: .clauses == "private(i) firstprivate(line) lastprivate(line)";
      do i = 1, n
        line(i) = u(i, j)
      end do
      do i = 1, n
        u(i, j) = line(n + 1 - i)
      end do
    end do
  end subroutine

  subroutine copy(to, from, count)
    integer :: count, i
    real(8) :: to(count), from(count)
    do i = 1, count ! loop: .parallel == "no";
      to(i) = from(i)
    end do
  end subroutine

  subroutine against_the_rules(x)
    real(8) :: x(n)
    call copy(x(2), x, n - 1)
  end subroutine
end module

subroutine in_common(x, n, m)
  integer :: n, m, i, j, k
  real(8) :: x(*), total, scale
  common /sums/ total, scale
  do i = 1, n ! loop: .clauses == "reduction(+:total)";
    total = total + scale * x(i)
  end do
  k = 0
  do j = 1, n ! loop: .clauses == "private(i) linear(k:max(m, 0))";
    do i = 1, m
      k = k + 1
      x(k) = i + j
    end do
  end do
end subroutine

subroutine host(x, n)
  integer :: n, i
  real :: x(n), t
  do i = 1, n ! loop: .clauses == "private(t)";
    t = x(i)
    x(i) = t * t
  end do
  do i = 1, n ! loop: .parallel == "no";
    t = x(i)
    call square(i)
  end do
contains
  subroutine square(k)
    x(k) = t * t
  end subroutine
end subroutine
