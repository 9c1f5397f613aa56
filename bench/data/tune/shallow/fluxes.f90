module fluxes
  use basin
  implicit none
contains
  function fastest_wave() result(speed)
    real(dp) :: speed
    integer :: i, j
    speed = 0
    do j = 1, ny
      do i = 1, nx
        speed = max(speed, (abs(hu(i,j)) + abs(hv(i,j))) / h(i,j) + sqrt(gravity * h(i,j)))
      end do
    end do
  end function

  subroutine find_fluxes(speed)
    real(dp), intent(in) :: speed
    real(dp) :: a, b
    integer :: i, j
    do j = 1, ny
      do i = 0, nx
        a = hu(i,j) / h(i,j)
        b = hu(i+1,j) / h(i+1,j)
        fx(i,j,1) = (hu(i,j) + hu(i+1,j) - speed * (h(i+1,j) - h(i,j))) / 2
        fx(i,j,2) = (a * hu(i,j) + b * hu(i+1,j) + gravity * (h(i,j)**2 + h(i+1,j)**2) / 2 &
                     - speed * (hu(i+1,j) - hu(i,j))) / 2
        fx(i,j,3) = (a * hv(i,j) + b * hv(i+1,j) - speed * (hv(i+1,j) - hv(i,j))) / 2
      end do
    end do
    do j = 0, ny
      do i = 1, nx
        a = hv(i,j) / h(i,j)
        b = hv(i,j+1) / h(i,j+1)
        fy(i,j,1) = (hv(i,j) + hv(i,j+1) - speed * (h(i,j+1) - h(i,j))) / 2
        fy(i,j,2) = (a * hu(i,j) + b * hu(i,j+1) - speed * (hu(i,j+1) - hu(i,j))) / 2
        fy(i,j,3) = (a * hv(i,j) + b * hv(i,j+1) + gravity * (h(i,j)**2 + h(i,j+1)**2) / 2 &
                     - speed * (hv(i,j+1) - hv(i,j))) / 2
      end do
    end do
  end subroutine
end module
