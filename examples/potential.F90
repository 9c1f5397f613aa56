! The potential of a line of charges, summed on one core. The check of the field's curl has three
! loops, but runs only on request.
program potential
  implicit none
  integer, parameter :: points = 2000
  real(8) :: charge(points), place(points), volts(points)
  character(16) :: text
  integer :: i, step, steps

  steps = 1
  if (command_argument_count() > 0) then
    call get_command_argument(1, text)
    read (text, *) steps
  end if
  place = [(0.01d0 * i, i = 1, points)]
  charge = sin(place)
  do step = 1, 120 * steps
    call sum_potential(charge, place, volts)
    charge = charge + 1d-6 * volts
  end do
  print '(a, f10.3)', 'the potential at the end is', volts(points)
  if (command_argument_count() > 1) print *, curl(volts)

contains

  subroutine sum_potential(charge, place, volts)
    real(8), intent(in) :: charge(points), place(points)
    real(8), intent(out) :: volts(points)
    real(8) :: total
    integer :: i, j
#ifdef FIXED
    !$omp parallel do private(total)
#endif
    do i = 1, points ! bottleneck: par-loop
      total = 0
      !$omp simd reduction(+:total)
      do j = 1, points
        total = total + charge(j) / (1 + abs(place(i) - place(j)))
      end do
      volts(i) = total
    end do
  end subroutine

  real(8) function curl(volts)
    real(8), intent(in) :: volts(points)
    integer :: i, j, k
    curl = 0
    do i = 1, points
      do j = 1, points
        do k = 1, points
          curl = curl + (volts(i) - volts(j)) / (1 + abs(volts(k)))
        end do
      end do
    end do
  end function
end program
