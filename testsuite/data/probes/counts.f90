module fields
  implicit none
contains
  real function damp(x) ! calls: 600
    real, intent(in) :: x
    damp = x / 2
  end function

  subroutine relax(a, n, m, step) ! calls: 2
    integer, intent(in) :: n, m, step
    real, intent(inout) :: a(30, 20)
    integer :: i, j
    do j = 1, m ! trips: 2 20 20 20
      do i = 1, n ! trips: 40 0 15 30
        a(i, j) = damp(a(i, j))
      end do
    end do
    do i = 1, n, step ! trips: 2 0 4 8
      a(i, 1) = 2
    end do
    do i = 1, m ! trips: 2 5 5 5
      if (i == 5) exit
      if (i == 2) cycle
      a(i, 2) = 3
    end do
    i = 0
    do while (i < m .and. a(1, 2) > 0) ! trips: 2 10 10 10
      i = i + 2
    end do
    do ! trips: 2 4 4 4
      if (i > 22) exit
      i = i + 1
    end do
  end subroutine
end module

program counts ! calls: 1
  use fields
  implicit none
  real :: a(30, 20)
  integer, volatile :: n = 30
  a = 1
  call relax(a, n, n - 10, n - 26)
  call relax(a, n - 30, n - 10, n - 26)
  print *, sum(a)
end program
