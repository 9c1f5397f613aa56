! A variable that is first named inside the loop still belongs to the procedure. patch: private(t, j);
subroutine k(y, n)
  real(8) :: y(n)
  do i = 1, n
    t = y(i) + i
    do j = 1, n
      y(i) = bessel_j0(y(i)) + t
    end do
  end do
end subroutine
program main
  real(8) :: y(500) = 1
  call k(y, 500)
  print *, sum(y)
end program
