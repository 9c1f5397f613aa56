! -fopenmp implies -frecursive, so advice to add it names the array. flags: -fno-openmp;
subroutine s(r)
  real(8) :: r, a(2000000)
  integer i
  do i = 1, 2000000 ! expect: par-loop "moves 'a' (16.0 MB) to the stack" "allocatable"
    a(i) = exp(1d-6*i) + sin(1d0*i)
  end do
  r = a(int(r))
end
program p
  real(8) :: r = 5
  call s(r); print *, r
end
