! The pointer's descriptor has no offset in common with the array's.
subroutine k(y, n, m)
  integer :: n, m, i, j
  real(8) :: y(64, 64)
  real(8), allocatable, target :: a(:, :)
  real(8), pointer :: q(:, :)
  allocate(a(m, 100))
  a = 1
  q => a(:, 2:60)
  do i = 1, n ! forbid: par-loop
    do j = 1, m
      y(j, i) = bessel_j0(y(j, i))
    end do
    do j = 1, 4
      q(j, i) = bessel_j0(a(j, i))
    end do
  end do
  print *, sum(a)
end subroutine
program main
  real(8) :: y(64, 64) = 1
  call k(y, 47, 8 + command_argument_count())
end program
