! Intrinsics that gfortran leaves to its library.
subroutine products(a, b, c, n, texts, lengths)
  integer :: n, i, lengths(n)
  real(8) :: a(40, 40, n), b(40, 40), c(40, 40, n), flat(40, 4000)
  character(20) :: texts(n)
  common /wide/ flat
  do i = 1, n ! loop: .parallel == "yes";
    c(:, :, i) = matmul(a(:, :, i), b)
  end do
  do i = 2, n ! loop: .parallel != "yes" and .parallel != "assuming";
    c(:, :, i) = matmul(c(:, :, i - 1), b)
  end do
  do i = 1, n ! loop: .parallel != "yes" and .parallel != "assuming";
    flat(:, 1:40) = matmul(a(:, :, i), b)
  end do
  do i = 1, n ! loop: .parallel == "yes";
    lengths(i) = len_trim(texts(i)) + index(texts(i), 'x')
  end do
end subroutine
