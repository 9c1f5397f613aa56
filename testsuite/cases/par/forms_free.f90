! Fortran's loops, and a directive that is too long for one line.
subroutine long_names(n, field)
  implicit none
  integer, intent(in) :: n
  real(8), intent(inout) :: field(n, n)
  real(8) :: the_first_of_several_temporaries, the_second_of_several_temporaries
  real(8) :: the_third_of_several_temporaries, the_fourth_of_several_temporaries
  integer :: i, j
  columns: do j = n, 1, -2 ! expect: par-loop "!$omp parallel do private(i, the_first_"
    do i = 1, n
      the_first_of_several_temporaries = field(i, j)
      the_second_of_several_temporaries = the_first_of_several_temporaries + 1
      the_third_of_several_temporaries = the_second_of_several_temporaries * 2
      the_fourth_of_several_temporaries = the_third_of_several_temporaries - 3
      field(i, j) = the_fourth_of_several_temporaries
    end do
  end do columns
end subroutine

subroutine arguments(n, x, total, positive)
  implicit none
  integer, intent(in) :: n
  real(8), intent(in) :: x(n)
  real(8), intent(inout) :: total
  logical, intent(inout) :: positive
  integer :: i
  do i = 1, n ! expect: par-reduction "reduction(+:total)"
    total = total + exp(x(i))
  end do
  do i = 1, n ! expect: par-reduction "reduction(.and.:positive)"
    positive = positive .and. x(i) > 0
  end do
end subroutine

subroutine assumed_size(n, key, tally)
  implicit none
  integer, intent(in) :: n, key(n)
  integer, intent(inout) :: tally(*)
  integer :: i
  do i = 1, n ! forbid: par-
    tally(key(i)) = tally(key(i)) + 1
  end do
end subroutine

pure subroutine in_pure(n, x)
  integer, intent(in) :: n
  real(8), intent(inout) :: x(n)
  integer :: i
  do i = 1, n ! expect: par-loop "take 'pure' off"
    x(i) = exp(x(i))
  end do
end subroutine

subroutine others(n, x)
  integer, intent(in) :: n
  real(8), intent(inout), target :: x(n)
  real(8), pointer :: later(:)
  integer :: i
  i = 1
  do while (i <= n) ! expect: par-loop "counted 'do' loop"
    x(i) = exp(x(i))
    i = i + 1
  end do
  do i = 1, n ! loop: .parallel == "no";
    print *, x(i)
  end do
  do i = 1, n ! forbid: par-
    call random_number(x(i))
  end do
  later => x(2:)
  do i = 1, n - 1 ! forbid: par-
    later(i) = exp(x(i))
  end do
end subroutine
