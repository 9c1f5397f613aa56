! A scalar in an EQUIVALENCE needs a copy for each thread, as any other does.
subroutine k(y, n)
  real(8) :: y(n), s, t
  equivalence (s, t)
  do i = 1, n ! loop: .parallel != "yes" or (.clauses | test("private\\(.*\\bt\\b"));
    t = y(i) + i
    do j = 1, n
      y(i) = sin(y(i)) + t
    end do
  end do
end subroutine
program main
  real(8) :: y(500) = 1
  call k(y, 500)
  print *, sum(y)
end program
