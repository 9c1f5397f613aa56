subroutine perfect(nx, ny, nz, a, b)
  integer :: nx, ny, nz, i, j, k
  real(8) :: a(nx, ny, nz), b(nx, ny, nz)
  outer: do i = 1, nx ! patch: reorder the loops
    do j = 1, ny
      do k = 2, nz
        if (b(i, j, k) > 0.5d0) a(i, j, k) = a(i, j, k - 1) + b(i, j, k)
      end do
    end do
  end do outer
end

subroutine imperfect(n, m, a, mean)
  integer :: n, m, i, j
  real(8) :: a(n, m), mean(n)
  DO 20 i = 1, n ! patch: interchange the loops
    ! starts afresh
    mean(i) = 0
    DO 10 j = 1, m
      mean(i) = mean(i) + a(i, j)
10  CONTINUE
    mean(i) = mean(i) / m
20 CONTINUE
end

subroutine product(n, m, a, x, y)
  implicit none
  integer :: n, m, i, j
  real(8) :: a(n, m), x(m), y(n), total
  do i = 1, n ! patch: interchange the loops
    total = 0
    do j = 1, m
      total = total + a(i, j) * x(j)
    end do
    y(i) = y(i) + total
  end do
end

subroutine transposes(a, b)
  integer :: i, j
  real(8) :: a(600, 530), b(530, 600)
  do j = 1, 530 ! patch: cut the nest into tiles
    do i = 1, 600
      b(j, i) = a(i, j)
    end do
  end do
end

subroutine leaves_counter(n, m, a, last)
  integer :: n, m, i, j, last
  real(8) :: a(n, m)
  do i = 1, n
    do j = 1, m
      if (a(i, j) > 2) a(i, j) = 1
    end do
  end do
  last = i
end

subroutine powers(n, y)
  integer :: n, i
  real(8) :: y(n)
  do i = 1, n
    y(i) = y(i)**3.0d0 + (1 + y(i))**(-2.0d0) ! unsafe: multiply in place of the power
  end do
end

program nests
  real(8), save :: a(600, 530), b(600, 530), c(530, 600), x(530), y(600)
  integer :: i, size, last
  do i = 0, 600 * 530 - 1
    a(mod(i, 600) + 1, i / 600 + 1) = mod(i * 37, 101) / 101d0
    b(mod(i, 600) + 1, i / 600 + 1) = mod(i * 53, 89) / 89d0
  end do
  x = a(1:530, 1)
  do size = 0, 2
    call perfect(30 * size, 50, 100, a, b)
    call imperfect(300 * size, 530, a, y)
    call product(600, 265 * size, b, x, y)
    call transposes(a, c)
    call leaves_counter(600, 200 * size, a, last)
    print '(3es25.16e3, i5)', sum(a * b), sum(c(1:500:7, :)), sum(y * a(:, 2)), last
  end do
  call powers(600, y)
  print '(es25.16e3)', sum(y)
end
