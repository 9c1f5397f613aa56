! Counters and scalars that are saved, or live in a module or a COMMON block.
subroutine scale(x, y, n)
  integer :: n, i
  real :: x(n), y(n)
  save
  do i = 1, n ! loop: .parallel == "yes" and .clauses == "";
    y(i) = exp(x(i)) * 2
  end do
  do i = 2, n ! expect: vec-dependence
    x(i) = x(i - 1) * 0.5 + y(i)
  end do
end subroutine

subroutine carried(x, n)
  integer :: n, i, calls
  real :: x(n), last
  save
  do i = 1, n ! loop: .parallel == "no";
    x(i) = last
    last = x(i) + i
  end do
  do i = 1, n ! loop: .parallel == "no";
    calls = calls + 1
    x(i) = calls * x(i)
    calls = calls / 2
  end do
end subroutine

module shared
  integer :: row, column
contains
  subroutine clear(a)
    real :: a(100, 100)
    do column = 1, 100 ! loop: (.assumes[0] | test("one iteration")) and (.clauses | test("lastprivate.*column"));
      do row = 1, 100 ! loop: .parallel == "yes";
        a(row, column) = row
      end do
    end do
  end subroutine

  real function weight()
    weight = row * 0.5
  end function

  subroutine weigh(a)
    real :: a(100)
    do row = 1, 100 ! loop: .parallel | IN("no", "unknown");
      a(row) = weight()
    end do
  end subroutine
end module

subroutine in_common(index)
  integer :: index(200), i, k
  real :: x(200)
  common /work/ k, x, i
  do i = 1, 100 ! loop: .parallel == "yes" and (.clauses | test("lastprivate.*k"));
    k = 2 * i
    x(k) = index(k)
    index(k) = 0
  end do
end subroutine
