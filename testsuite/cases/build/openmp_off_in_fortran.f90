! flags: -fno-openmp;
subroutine scale(n, value)
  integer :: n, i
  real :: value(n)
  !$omp parallel do ! expect: build-openmp-off "1 OpenMP directive is ignored"
  do i = 1, n
    value(i) = 2 * value(i)
  end do
  !$omp end parallel do
end subroutine
