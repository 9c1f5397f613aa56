! A subscript that runs off one column into the next makes the columns depend on each other.
subroutine explicit_shape(n, m, b, wide)
  integer :: n, m, i, j
  real :: b(n, m), wide(0:n, m)
  do j = 2, m ! forbid: par-
    do i = 1, n
      b(i, j) = b(i - 1, j)
    end do
  end do
  do j = 2, m ! loop: .parallel == "yes";
    do i = 1, n
      wide(i, j) = wide(i - 1, j)
    end do
  end do
end subroutine

program allocated
  integer :: n, m, i, j
  real, allocatable :: b(:, :), wide(:, :)
  real :: fixed(100, 100)
  read *, n, m
  allocate(b(n, m), wide(0:n, m))
  do j = 2, m ! forbid: par-
    do i = 1, n
      b(i, j) = b(i - 1, j)
    end do
  end do
  do j = 2, m ! loop: .parallel == "yes";
    do i = 1, n
      wide(i, j) = wide(i - 1, j)
    end do
  end do
  do j = 2, 100 ! loop: .parallel == "no";
    do i = 1, 100
      fixed(i, j) = fixed(i - 1, j)
    end do
  end do
  print *, b(5, 5), wide(5, 5), fixed(5, 5)
end program
