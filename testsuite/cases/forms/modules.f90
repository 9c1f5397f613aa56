! Arrays that a map names, under the names that the procedure has for them.
module store
  real :: field(100000), other(100000)
end module
subroutine renamed(n)
  use store, only: mine => field, other
  do i = 1, n ! fix-it: par
    mine(i) = exp(other(i))
  end do
end
subroutine through_helper(y, n)
  real y(n)
  do i = 1, n
    y(i) = exp(fetched(i))
  end do
contains
  real function fetched(k)
    use store
    fetched = field(k)
  end function
end
subroutine in_common(n)
  common /arrays/ a(100000), b(100000)
  real c(1000), d(1000)
  equivalence (c, d)
  real, parameter :: table(4) = [1, 2, 3, 4]
  do i = 1, n ! fix-it: par
    a(i) = exp(b(i)) * table(iand(i, 3) + 1)
  end do
  do i = 1, 1000
    c(i) = exp(b(i))
  end do
  call use(d)
end
function values(n) result(r)
  real r(n)
  do i = 1, n ! fix-it: par
    r(i) = exp(real(i))
  end do
end
subroutine aliased(x, n)
  real x(n)
  associate(z => x)
    do i = 1, n
      z(i) = exp(z(i))
    end do
  end associate
  block
    real w(n)
    do i = 1, n ! fix-it: par
      w(i) = exp(x(i))
    end do
    call use(w)
  end block
end
