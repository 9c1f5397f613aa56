! Names, constructs and procedures of free-form Fortran.
module kept
  real :: listed, plain
  real, pointer :: aimed, row(:)
  real, allocatable :: heap(:)
  namelist /settings/ listed
  type cell
    real :: a
    real, allocatable :: parts(:)
  end type
contains
  subroutine sums(x, n)
    real x(n)
    do i = 1, n ! fix-it: par
      plain = plain + x(i)
    end do
    do i = 1, n ! asks: "'listed' is in a namelist"
      listed = listed + x(i)
    end do
    do i = 1, n
      aimed = aimed + x(i)
    end do
    do i = 1, n
      do k = 1, 4
        row(k) = row(k) + x(i)
      end do
    end do
    do i = 1, n
      do k = 1, 4
        heap(k) = heap(k) + x(i)
      end do
    end do
  end subroutine
  pure real function total(x, n) result(s)
    integer, intent(in) :: n
    real, intent(in) :: x(n)
    s = 0
    do i = 1, n ! fix-it: vec
      s = s + x(i)
    end do
  end function
  impure elemental subroutine spread_out(s)
    real, intent(inout) :: s
    do i = 1, 100000 ! fix-it: par
      s = s + exp(real(i))
    end do
  end subroutine
  subroutine cells(c, n)
    type(cell) :: c(n)
    class(cell), allocatable :: d(:)
    allocate(d(n))
    do i = 1, n
      c(i)%a = exp(c(i)%a)
    end do
    do i = 1, n
      d(i)%a = exp(real(i))
    end do
    c(1)%a = d(n)%a
  end subroutine
end module
subroutine greatest(x, n, b)
  real x(n)
  b = max(b, 0.0)
  do i = 1, n ! fix-it: par
    b = max(b, x(i))
  end do
end
subroutine hidden(x, n, b)
  real x(n), max(2)
  max(1) = 0
  do i = 1, n ! asks: "rename 'max'"
    if (x(i) > b) b = x(i)
  end do
  x(1) = max(1)
end
subroutine associated_names(x, y, n)
  real x(n), y(n)
  s = 0
  associate(r => s, u => t, z => x)
    do i = 1, n
      r = r + x(i)
    end do
    do i = 1, n
      u = exp(x(i)); y(i) = u * u
    end do
    do i = 1, n
      y(i) = exp(z(i))
    end do
  end associate
  y(1) = s
end
subroutine jumps(x, n)
  real x(n)
  logical, parameter :: trace = .false.
  own: do i = 1, n ! fix-it: par
    if (x(i) < 0) cycle own
    inner: do k = 1, 9
      x(i) = exp(x(i))
      if (x(i) > 9) exit inner
    end do inner
  end do own
  do i = 1, n ! asks: "remove the jump"
    if (trace) exit
    x(i) = exp(x(i))
  end do
  do i = 1, n ! asks: "remove the jump"
    if (trace) return
    x(i) = exp(x(i))
  end do
  x(1) = 0; do i = 1, n ! asks: "a line of its own"
    x(i) = exp(x(i))
  end do
  do i = 1, n; x(i) = exp(x(i)); end do; x(1) = 0 ! fix-it: par
  !GCC$ unroll 2

  do i = 1, n ! asks: "remove the directive"
    x(i) = exp(x(i))
  end do
end
subroutine real_counter(x, n)
  real x(n)
  do r = 1, n
    x(int(r)) = exp(r)
  end do
end
subroutine arguments(x, w, p, n)
  real x(*), w(:)
  real, pointer, intent(in) :: p
  do i = 1, n
    x(i) = exp(w(i))
  end do
  do i = 1, n
    p = p + x(i)
  end do
end
