subroutine transposed_sum(n, b, c)
  integer :: n, i, j
  real(8) :: b(n, n), c(n, n)
  do concurrent (i = 1:n) ! loop: .parallel == "yes" and .depth == 1;
    c(i, 1) = b(i, 2)
  end do
  do concurrent (i = 1:n, j = 1:n) ! loop: .parallel == "yes";
    c(i, j) = c(i, j) + exp(b(j, i))
  end do
end subroutine
