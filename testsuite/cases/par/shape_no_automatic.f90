! flags: -fno-automatic;
subroutine smooth(a, b, n)
  integer :: n, i, j, k
  real :: a(n, n), b(n, n), t
  do j = 2, n ! loop: .parallel == "yes" and .clauses == "private(i, k, t)";
    do i = 1, n ! loop: .parallel == "yes";
      k = j - 1
      t = b(i, k) + b(i, j)
      a(i, k) = t * t
    end do
  end do
end subroutine

subroutine fill(x, n)
  integer :: n, i
  real :: x(n)
  do i = 1, n
    x(i) = i
  end do
end subroutine

subroutine fill_columns(a, n)
  integer :: n, j
  real :: a(n, n)
  do j = 1, n ! loop: .parallel == "assuming" and (.assumes[0] | contains("'i'"));
    call fill(a(1, j), n)
  end do
end subroutine
