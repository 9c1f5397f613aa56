program main
  real(8) :: a(100), b(100), c(100)
  integer :: n, i
  do n = 1, 7
    a = [(1 + mod(i, 7) * 0.25d0, i = 1, 100)]
    b = a / 2
    c = 3
    call product(n, a, b, c)
    call diffuse(n, 3, c, a)
    call filter(n, 4, a, c, b)
    print *, sum(a), sum(b), sum(c)
  end do
end program
