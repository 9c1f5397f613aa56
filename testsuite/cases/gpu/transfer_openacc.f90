! flags: -fopenacc;
subroutine repeated(n, steps, a, x)
  integer :: n, steps, t, i
  real(8) :: a(n), x(n)
  do t = 1, steps
    !$acc parallel loop copy(a, x) ! expect: gpu-transfer "every pass" "acc data" "copyin"
    do i = 1, n
      x(i) = x(i) + a(i)
    end do
  end do
end subroutine
