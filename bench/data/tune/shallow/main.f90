program shallow
  use fluxes
  use update
  implicit none
  real(dp) :: speed, time
  real :: seconds
  integer :: step
  call fill(256)
  time = 0
  do step = 1, 1200
    call reflect()
    speed = fastest_wave()
    call find_fluxes(speed)
    call apply_fluxes(h, 1, 0.4_dp / speed)
    call apply_fluxes(hu, 2, 0.4_dp / speed)
    call apply_fluxes(hv, 3, 0.4_dp / speed)
    time = time + 0.4_dp / speed
    if (mod(step, 300) == 0) print '(i6, 3es22.13)', step, time, maxval(h), sum(hu**2 + hv**2)
  end do
  call cpu_time(seconds)
  print '(a, f8.1)', 'seconds:', seconds
end program
