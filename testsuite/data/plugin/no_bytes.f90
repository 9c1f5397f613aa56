! Strings and arrays of no length, and the blanks that pad a string.
module m
contains
  function blanked(s) result(r)
    character(len=*), intent(in) :: s
    character(len=len(s)) :: r
    integer :: i
    do i = 1, len(s)
      r(i:i) = s(i:i)
      if (s(i:i) == '_') r(i:i) = ' '
    end do
  end function
  subroutine empty(names, grid, n)
    integer :: n, i
    character(len=0) :: names(n)
    real :: grid(0, n)
    do i = 2, n
      names(i) = names(i - 1)
      grid(:, i) = grid(:, i - 1)
    end do
  end subroutine
end module
