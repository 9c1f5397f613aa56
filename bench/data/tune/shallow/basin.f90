! Shallow water in a square basin, by the Lax-Friedrichs scheme.
module basin
  implicit none
  integer, parameter :: dp = kind(1d0)
  real(dp), parameter :: gravity = 9.81_dp
  integer :: nx, ny
  real(dp), allocatable :: h(:,:), hu(:,:), hv(:,:), fx(:,:,:), fy(:,:,:)
contains
  subroutine fill(n)
    integer, intent(in) :: n
    integer :: i, j
    nx = n
    ny = n
    allocate(h(0:n+1,0:n+1), hu(0:n+1,0:n+1), hv(0:n+1,0:n+1), fx(0:n,n,3), fy(n,0:n,3))
    hu = 0
    hv = 0
    do j = 0, n + 1
      do i = 0, n + 1
        h(i,j) = 1 + exp(-((i - n / 3.0_dp)**2 + (j - n / 2.0_dp)**2) / (2 * n))
      end do
    end do
  end subroutine

  subroutine reflect()
    h(0,:) = h(1,:);      hu(0,:) = -hu(1,:);      hv(0,:) = hv(1,:)
    h(nx+1,:) = h(nx,:);  hu(nx+1,:) = -hu(nx,:);  hv(nx+1,:) = hv(nx,:)
    h(:,0) = h(:,1);      hu(:,0) = hu(:,1);       hv(:,0) = -hv(:,1)
    h(:,ny+1) = h(:,ny);  hu(:,ny+1) = hu(:,ny);   hv(:,ny+1) = -hv(:,ny)
  end subroutine
end module
