program relax
  use field
  do k = 1, 600
    do j = 2, n - 1
      do i = 2, n - 1
        new(i, j) = (old(i - 1, j) + old(i, j + 1) + k) / (3 + old(i, j) / (1 + old(i + 1, j)))
      end do
    end do
    old(:, n / 2) = new(:, n / 2)
  end do
  print *, sum(new)
end program
